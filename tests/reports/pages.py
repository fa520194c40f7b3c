"""Reading and working a viewer, as a person would."""


def update(viewer):
    return int(viewer.locator(".clock").inner_text().rsplit(" ", 1)[1])


def seek(viewer, frame):
    viewer.locator(".slider").fill(str(frame))


def texts(viewer, selector):
    return viewer.locator(selector).all_text_contents()


def taken(page, holder):
    """Press Copy and Download within `holder`. Give the file's name and the one text of both."""
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    holder.get_by_role("button", name="Copy").click()
    holder.get_by_text("Copied").wait_for()
    with page.expect_download() as download:
        holder.get_by_role("link", name="Download").click()
    text = download.value.path().read_text("utf-8")
    assert page.evaluate("navigator.clipboard.readText()") == text
    return download.value.suggested_filename, text


def selected(page, listing):
    """Give what a reader copies by selecting a listing."""
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    listing.select_text()
    page.keyboard.press("ControlOrMeta+c")
    return page.evaluate("navigator.clipboard.readText()")


def healths(viewer):
    return [int(text) for text in texts(viewer, ".card .health")]


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def words_on_the_map(page, frame):
    """Go to a frame, and give each text that is written on the canvas for it."""
    page.locator("canvas").evaluate(
        """canvas => {
            window.written = [];
            const context = canvas.getContext("2d");
            context.fillText = (text, ...place) => {
                written.push(text);
                CanvasRenderingContext2D.prototype.fillText.call(context, text, ...place);
            };
        }"""
    )
    seek(page, frame)
    return set(page.evaluate("written"))
