"""What every page must do."""

MARKUP = "<img src=x onerror=alert(1)>"
MARKED_UP_MPS = f"""\
NAME plan
ROWS
 N cost
 G <b>need</b>
COLUMNS
 {MARKUP.replace(" ", "/")} cost 1 <b>need</b> 1
RHS
 rhs <b>need</b> 2
ENDATA
"""
MARKED_UP_ANSWER = f"{MARKUP.replace(' ', '/')} 1\n"


def assert_fits_in_light_and_dark(page):
    backgrounds = set()
    for scheme, width in (("light", 360), ("dark", 360), ("light", 1280)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
