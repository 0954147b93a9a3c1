/** Starts the page, or tells a browser that it is too old. This file alone keeps to the oldest JavaScript. */

(function () {
  var script = /** @type {HTMLScriptElement} */ (document.currentScript);
  // These came last in Chrome (92), Safari (15.4) and Firefox (119).
  var canRun = "at" in [] && "HTMLDialogElement" in window && "ariaPressed" in document.body;
  var node = document.createElement(canRun ? "script" : "iframe");
  node.setAttribute(canRun ? "type" : "class", canRun ? "module" : "too-old");
  var notLoaded = /** @type {HTMLElement} */ (document.getElementById("not-loaded"));
  notLoaded.hidden = !canRun;
  // A module that failed to load is never fetched again, so only a reload can help.
  node.onerror = function () {
    notLoaded.style.setProperty("--delay", "0s");
    if (performance.navigation.type !== performance.navigation.TYPE_RELOAD) location.reload();
  };
  node.src = script.getAttribute(canRun ? "data-page" : "data-otherwise") || "";
  document.body.appendChild(node);
})();
