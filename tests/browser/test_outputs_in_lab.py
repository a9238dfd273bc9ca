from playwright.sync_api import expect


def test_a_widget_stands_in_for_its_static_copy(lab):
    with lab.notebook("hive", "select 1 a") as notebook:
        output = notebook.run(0)
        expect(output.locator(".hive-live")).to_be_visible()
        expect(output.locator("[data-hive-copy]")).to_be_hidden()
        notebook.reload()
        expect(output.locator(".hive-live")).to_be_visible()
