"""One description per page. `registry` lists them."""
