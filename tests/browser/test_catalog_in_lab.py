from playwright.sync_api import expect

PARTITIONS = " ".join(f"partition (dt='day{day:03}')" for day in range(120))
TABLES = f"""%%hive --quiet
create database archive;
{"".join(f"create view archive.v{n:03} as select 1 n;" for n in range(105))}
create table customers (
  id bigint comment '<img src=x onerror=alert(1)>', `姓名` string comment '客户的名字',
  address struct<city:string,geo:struct<lat:double,lon:double>>, orders array<struct<sku:string,qty:int>>
) comment 'One row for each customer' stored as orc;
create table visits (url string, seconds int) partitioned by (dt string);
alter table visits add {PARTITIONS};
insert into visits partition (dt='day119') values ('a', 1), ('b', 2);
create view long_visits as select url from visits where seconds > 60"""


def test_the_catalog_is_browsed_searched_and_refreshed(lab):
    with lab.notebook("hive", TABLES, "%hive_catalog", "drop table customers; create table added (n int)") as notebook:
        notebook.run(0)
        browser, keyboard = notebook.run(1).locator(".hive-catalog"), notebook.page.keyboard
        names, panel = browser.locator(".hive-catalog-name"), browser.get_by_role("region")
        columns = panel.locator("tbody:visible td:first-child")
        expect(names).to_have_text(["default", "customers", "long_visits", "visits", "archive"])
        expect(columns).to_have_text(["id", "姓名", "address", "city", "geo", "lat", "lon", "orders", "sku", "qty"])
        expect(panel).to_contain_text("<img src=x onerror=alert(1)>")

        browser.get_by_label("Search the catalog").click()
        for key in ("ArrowDown", "End", "ArrowUp", "Enter"):
            keyboard.press(key)
        expect(panel).to_contain_text("120 partitions, 2 rows, 8 B in 1 file")
        panel.get_by_role("button", name="Partitions").click()
        panel.get_by_role("button", name="Next").click()
        expect(panel).to_contain_text("51–100 of 120")
        panel.get_by_label("Filter partitions").fill("119")
        expect(panel.locator("tbody:visible td")).to_have_text(["dt=day119", "2", "1", "8 B"])

        names.nth(3).click()
        for key in ("End", "ArrowRight"):
            keyboard.press(key)
        expect(names.last).to_have_text("Show more")
        for key in ("End", "Enter"):
            keyboard.press(key)
        expect(names.last).to_have_text("v104")

        keyboard.press("/")
        keyboard.type("lat")
        expect(browser.get_by_role("treeitem")).to_have_text(["defaultin use · 1", "customersaddress.geo.lat"])
        expect(panel.locator(".hive-catalog-match")).to_have_text("latdouble")
        browser.get_by_label("Search the catalog").fill("")
        expect(names).to_have_count(5)

        notebook.run(2)
        browser.get_by_role("button", name="Refresh").click()
        expect(names).to_have_text(["default", "added", "long_visits", "visits", "archive"])
        expect(panel).to_have_text("default.customers no longer exists.")
