/** When the control that has the focus goes away, the focus stays in the nearest thing that held it. */
export function keepFocus() {
  let around: HTMLElement[] = [];
  addEventListener("focusin", (event) => {
    around = event.composedPath().filter((target) => target instanceof HTMLElement);
  });
  new MutationObserver(() => {
    const [focused] = around;
    if (!focused || focused.checkVisibility()) return;
    if (document.activeElement !== focused && document.activeElement !== document.body) return;
    const holder = around.find((element) => element.checkVisibility());
    if (holder && holder.tabIndex < 0) holder.tabIndex = -1;
    holder?.focus({ preventScroll: true });
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden"] });
}
