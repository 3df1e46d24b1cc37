"""What the tests of pages do in the browser."""

KPERFIR, NOVA, TVM = "2505.21661", "2608.00029", "1802.04799"
DESKTOP, PHONE = {"width": 1200, "height": 800}, {"width": 375, "height": 700}
BOXES = "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"


def visit(tab, site, paper):
    assert tab.goto(f"{site.address}id/arxiv/{paper}").ok


def texts(tab, selector):
    return tab.locator(selector).all_text_contents()


def downloaded(tab, control):
    with tab.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def follow(tab, control):
    with tab.expect_navigation():
        control.click()


def is_in_view(tab, selector):
    """Once the browser has moved the focus, which it does after the page has loaded."""
    tab.wait_for_selector(".outcome:focus")
    box = tab.locator(selector).first.bounding_box()
    return 0 <= box["y"] < tab.viewport_size["height"] - 16
