"""The page in headless Chromium, in frames as wide as a desktop and as a phone."""
import html
import os
import re
import shutil
import xml.etree.ElementTree as xml

import pytest
from selenium.webdriver import Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service

from harness import slotbench
from made_up_results import full, net, save_all

CHROMEDRIVER = shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not CHROMEDRIVER, reason="chromedriver is not on PATH")

INSPECTOR = """
async function saved(view, button) {
  const link = await new Promise(clicked => {
    view.HTMLAnchorElement.prototype.click = function () { clicked(this); };
    button.click();
  });
  return {name: link.download, start: link.href.slice(0, 40), blob: view.lastBlob && await view.lastBlob.text()};
}
async function inspect(frame) {
  const page = frame.contentDocument, view = frame.contentWindow;
  const charts = [...page.querySelectorAll("svg")].filter(svg => svg.getBoundingClientRect().width > 0);
  const clipped = [], overlapping = [];
  let smallest = Infinity;
  for (const svg of charts) {
    const card = svg.closest("figure").getBoundingClientRect();
    smallest = Math.min(smallest, 12 * svg.getBoundingClientRect().width / svg.viewBox.baseVal.width);
    const texts = [...svg.querySelectorAll("text")].map(text => [text.textContent, text.getBoundingClientRect()]);
    texts.forEach(([words, a], index) => {
      if (a.left < card.left || a.right > card.right) clipped.push(words);
      for (const [others, b] of texts.slice(0, index)) {
        if (a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3)
          overlapping.push(words + " / " + others);
      }
    });
  }
  charts[0].querySelector(".tip rect").dispatchEvent(new view.PointerEvent("pointermove", {bubbles: true}));
  const tip = page.getElementById("tip"), style = view.getComputedStyle(page.body);
  const makeUrl = view.URL.createObjectURL;
  view.URL.createObjectURL = blob => makeUrl(view.lastBlob = blob);
  const [pngButton, svgButton] = page.querySelectorAll("figure button");
  const png = await saved(view, pngButton), svg = await saved(view, svgButton);
  return {png, svg, figures: page.querySelectorAll("figure").length, charts: charts.length,
          clipped, overlapping, smallest,
          overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth, title: page.title,
          tip: tip.hidden ? null : tip.textContent, ink: style.color, paper: style.backgroundColor};
}
return Promise.all([...document.querySelectorAll("iframe")].map(inspect));
"""


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    """What the inspector saw on a light desktop and on a dark phone."""
    folder = tmp_path_factory.mktemp("browser")
    save_all(folder, [full(), full("<img src=x onerror=document.title=1> and a very long label" * 2, 2), net()])
    page = html.escape(slotbench("report", folder, "--output", "-").stdout)
    frames = "".join(f'<iframe style="width: {width}px; color-scheme: {scheme}" srcdoc="{page}"></iframe>'
                     for width, scheme in ((1280, "light"), (375, "dark")))
    (folder / "frames.html").write_text(f'<meta charset="utf-8">{frames}', encoding="utf-8")
    options = ChromeOptions()
    for flag in ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", f"--user-data-dir={folder / 'profile'}",
                 *(["--no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(flag)
    # A driver awaits the inspector. Chromium's own --dump-dom may print the page while a chart is still being saved.
    with Chrome(service=Service(CHROMEDRIVER), options=options) as browser:
        browser.set_script_timeout(300)
        browser.get((folder / "frames.html").as_uri())
        return browser.execute_script(INSPECTOR)


def luminance(colour):
    red, green, blue = (((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in re.findall(r"\d+", colour))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_each_figure_shows_one_readable_chart_within_the_page(views):
    for view in views:
        assert view["charts"] == view["figures"] > 15
        assert view["overflow"] <= 0 and view["smallest"] >= 10
        assert view["clipped"] == [] and view["overlapping"] == []


def test_pointing_at_a_bar_shows_its_values_as_text(views):
    for view in views:
        assert "650 ns in CPU lanes, 1570 ns in <img" in view["tip"] and view["title"].endswith("slotbench")


def test_the_colours_follow_the_readers_scheme(views):
    light, dark = ((luminance(view["paper"]) + 0.05) / (luminance(view["ink"]) + 0.05) for view in views)
    assert light > 7 and 1 / dark > 7


def test_the_buttons_save_a_chart_in_the_colours_shown(views):
    for view, is_dark in zip(views, (False, True)):
        assert (view["png"]["name"], view["svg"]["name"]) == ("slots.png", "slots.svg")
        assert view["png"]["start"].startswith("data:image/png;base64,iVBORw0KGgo")
        text = " ".join(xml.fromstring(view["svg"]["blob"]).itertext())
        assert "What the slot costs" in text and "+920" in text and ("for a dark theme" in text) == is_dark
