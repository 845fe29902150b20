"""litloop beside paper-qa in one run: install size, start-up, adding PDFs, and retrieval quality.

    python -m benchmarks.side_by_side [install] [start] [pdfs] [tenfold] [retrieval] [--keep FOLDER]

Each is installed into an environment of its own, and runs as a user would run it, without a network.
"""
