// Shows a chart's values at once, and on a tap. Without this script the browser shows the same titles after a pause.
"use strict";
{
  const tip = Object.assign(document.createElement("div"), { id: "tip", hidden: true });
  document.body.append(tip);

  const show = (event) => {
    const target = event.target.closest(".tip");
    const title = target?.querySelector(":scope > title");
    if (title) {
      // Moved out of the way, or the browser would show it a second time.
      target.dataset.tip = title.textContent;
      title.remove();
    }
    tip.hidden = !target?.dataset.tip;
    if (!tip.hidden) {
      tip.textContent = target.dataset.tip;
      tip.style.left = "0";
      const room = document.documentElement.clientWidth - tip.offsetWidth - 4;
      tip.style.left = `${Math.max(4, Math.min(event.pageX - tip.offsetWidth / 2, room))}px`;
      tip.style.top = `${event.pageY - tip.offsetHeight - 14}px`;
    }
  };
  document.addEventListener("pointermove", show);
  document.addEventListener("pointerdown", show);
}
