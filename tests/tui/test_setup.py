"""The form, and keys that arrive together."""

from btcwolf.store import listing
from tests.tui.driving import opened


def methods(user):
    return user.session.choices["decomp"], user.session.choices["model"]


async def test_one_system_takes_four_keys_and_all_of_them_two_more():
    async with opened() as user:
        await user.press("d", "s", "down", "s")
        assert methods(user) == ("vmd", "rgp")
        await user.press("a", "up", "a")
        assert methods(user) == ("all", "all")


async def test_down_moves_down_and_keeps_its_column():
    async with opened() as user:
        await user.press("m", "down")
        rows = []
        while not rows or user.app.focused.id != "kind":
            rows.append(user.app.focused.region.y + user.app.pane.form.scroll_y)
            await user.press("down")
        assert rows[:-1] == sorted(set(rows[:-1]))
        user.app.query_one("#iterations").focus()
        await user.do()
        await user.press("down")
        assert user.app.focused.id == "window"


async def test_keys_that_arrive_together_act_in_order(small):
    async with opened(small | {"decomp": "all", "model": "all"}) as user:
        await user.burst(
            "d", "space", "down", "s", "down", "down", "ctrl+u", "5", "enter", "r", "4"
        )
        await user.sees("Done: 3 systems")
        assert methods(user) == ("modwt,ewt,emd", "rgp")
        assert (user.session.run.settings.horizon, user.app.current) == (5, "results")
        await user.burst("question_mark", "escape", "1")
        assert (len(user.app.screen_stack), user.app.current) == (1, "setup")


async def test_rare_fields_are_folded_unless_they_are_in_use():
    async with opened({"seed": "7"}) as user:
        assert ("Seed" in user.screen, "Wolves" in user.screen) == (True, False)
        await user.do("m")
        await user.sees("Wolves")


async def test_a_field_in_use_never_says_press_r_and_errors_name_fields():
    async with opened() as user:
        await user.enter("my_model", "absent")
        await user.enter("test_start", "2999-01-01")
        await user.sees("It takes rgp")
        await user.enter("my_model", "")
        await user.do("6", "a")
        await user.sees("Test from 2999-01-01 is after")
        await user.do("r")
        assert user.app.focused.id == "test_start"
        assert "Press r" not in user.screen


async def test_a_run_that_was_cut_off_is_offered_once(small):
    async with opened(small | {"iterations": "500", "wolves": "50"}) as user:
        await user.press("r")
        await user.sees("(α)")
    await user.until(lambda: listing.summaries()[0].status == "unfinished")
    async with opened() as user:
        await user.sees("Run 1 stopped at")
        await user.press("u")
        await user.until(lambda: user.session.running and user.session.run.id == 1)
        await user.do("x", "1")
        assert "stopped at" not in user.screen


async def test_the_audit_fills_its_pane_and_says_what_was_not_saved(small, home):
    home.mkdir(exist_ok=True)
    (home / "store.sqlite").write_text("This is no database." * 99)
    async with opened(small | {"decomp": "modwt", "model": "knn"}) as user:
        await user.do("6", "a")
        await user.sees("Not saved.")
        await user.sees("What look-ahead gains")
