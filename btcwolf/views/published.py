"""Quotations from the paper's Tables 1 to 4. They are shown, and never enter a calculation of ours.

"An Integrative System Based on Signal Processing and Tuned Regression Gaussian Process by Grey
Wolf Optimization Algorithm for Bitcoin Price Forecasting".
"""

from btcwolf.engine.methods import System

BEST = System.of_keys("vmd", "rgp")

_COLUMNS = ("modwt", "ewt", "emd", "vmd")


def _by_system(rows: dict[str, tuple[float, ...]]) -> dict[System, float]:
    return {
        System.of_keys(decomp, model): value
        for model, values in rows.items()
        for decomp, value in zip(_COLUMNS, values, strict=True)
    }


ERRORS = {
    "rmse": _by_system(
        {
            "ffnn": (23.7585, 26.9270, 35.7726, 25.5540),
            "rgp": (9.5656, 0.0004, 0.8004, 0.0003),
            "knn": (8904.5, 24488, 27983, 19195),
            "svr": (10.8910, 0.0129, 0.2843, 0.0079),
            "rt": (30.2288, 1.9575, 24.5190, 4.5349),
        }
    ),
    "mae": _by_system(
        {
            "ffnn": (21404.8508, 25120.2785, 31256.6425, 22502.4740),
            "rgp": (8127.6220, 0.2500, 684.7072, 0.1980),
            "knn": (8876.8, 22850, 19071, 16114),
            "svr": (8245.3294, 12.0220, 262.1148, 6.8629),
            "rt": (25916.7054, 1473.6921, 23708.1446, 3737.2589),
        }
    ),
    "mape": _by_system(
        {
            "ffnn": (71.6620, 83.7710, 115.2839, 78.3467),
            "rgp": (29.3046, 0.0008, 2.3804, 0.0006),
            "knn": (7176.3, 71.2246, 19183, 36839),
            "svr": (27.0891, 0.0417, 0.8715, 0.0233),
            "rt": (90.0347, 5.0136, 84.4070, 13.1088),
        }
    ),
}

# Table 4 has no RGP rows, and says CWT where the other tables say EWT.
DM_STATISTIC = _by_system(
    {
        "ffnn": (-6.9929, 5.5243, -28.1139, -23.9177),
        "knn": (27.7543, 27.9533, 3.4482, 23.5887),
        "svr": (-5.2386, 43.0342, -15.7695, 19.2096),
        "rt": (-16.876, 15.4041, -76.3537, -5.7176),
    }
)
DM_P = _by_system(
    {
        "ffnn": (1.30e-11, 6.31e-8, 2.98e-93, 1.18e-76),
        "knn": (7.3203e-92, 1.2439e-92, 6.3042e-4, 2.5358e-75),
        "svr": (2.74e-7, 7.74e-145, 4.57e-43, 2.75e-57),
        "rt": (1.30e-47, 1.611e-41, 4.14e-226, 2.25e-8),
    }
)

# The mean RMSE by model and by decomposition, as the paper's text gives it.
MEAN_RMSE = {
    **{"rgp": 2.59, "svr": 2.8, "rt": 15.31, "ffnn": 28.00, "knn": 20142.63},
    **{"modwt": 1795.7887, "vmd": 3845.0194, "ewt": 4903.3795, "emd": 5608.8752},
}
