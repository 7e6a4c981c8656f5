"""Two layers of one place, crossed. It stands above the analyses, whose results it takes."""
