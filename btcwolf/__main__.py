from btcwolf.cli import main

main()
