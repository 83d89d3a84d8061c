// Adds buttons that save a chart as it is seen, with its title, warnings and credits, as a file of its own.
"use strict";
{
  const margin = 26;
  const make = (tag, attributes, text = "") => {
    const element = document.createElementNS(document.querySelector("svg").namespaceURI, tag);
    Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
    element.textContent = text;
    return element;
  };

  const sheetOf = (figure) => {
    const plot = figure.querySelector("svg"), { width: plotWidth, height: plotHeight } = plot.viewBox.baseVal;
    const width = plotWidth + 2 * margin, dark = document.getElementById("chart-dark");
    const css = document.getElementById("chart-style").textContent;
    const sheet = make("svg", { class: "chart", width });
    const paper = make("rect", { class: "sheet", width: "100%", height: "100%" });
    sheet.append(make("style", {}, css + (matchMedia(dark.media).matches ? dark.textContent : "")), paper);
    let y = margin - 6;
    const write = (text, classes, size) => {
      const letters = Math.floor(plotWidth / (0.6 * size));
      for (const line of text.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{${letters}}`, "gu")) ?? []) {
        sheet.append(make("text", { x: margin, y: (y += 1.4 * size), class: classes }, line));
      }
    };
    write(figure.querySelector("h3").textContent, "heading", 20);
    write(figure.querySelector("figcaption p").textContent, "muted", 12);
    const inner = make("g", { transform: `translate(${margin} ${y + 16})` });
    inner.append(...plot.cloneNode(true).childNodes);
    sheet.append(inner);
    y += plotHeight + 20;
    const warnings = [...document.querySelectorAll(".alert:not(.note)")].slice(0, 6);
    [...warnings, ...figure.querySelectorAll(".credit")].forEach((line) => write(line.textContent, "muted", 12));
    write(`${document.querySelector("h1").textContent}. Drawn by slotbench.`, "muted", 12);
    const height = Math.ceil(y + margin - 6);
    sheet.setAttribute("height", height);
    sheet.setAttribute("viewBox", `0 0 ${width} ${height}`);
    return new Blob([new XMLSerializer().serializeToString(sheet)], { type: "image/svg+xml" });
  };

  const asPng = async (svg) => {
    const image = new Image();
    await new Promise((loaded) => Object.assign(image, { onload: loaded, src: URL.createObjectURL(svg) }));
    const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL("image/png");
  };

  for (const figure of document.querySelectorAll("figure")) {
    const buttons = figure.appendChild(Object.assign(document.createElement("div"), { className: "save" }));
    for (const format of ["png", "svg"]) {
      const onclick = async () => {
        const sheet = sheetOf(figure), download = `${figure.querySelector("svg").dataset.name}.${format}`;
        const href = format === "png" ? await asPng(sheet) : URL.createObjectURL(sheet);
        Object.assign(document.createElement("a"), { href, download }).click();
      };
      buttons.append(Object.assign(document.createElement("button"), { textContent: `Save ${format.toUpperCase()}`, onclick }));
    }
  }
}
