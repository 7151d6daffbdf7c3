// Runs once for each export on a page, from the script at its end.

/** @import { Payload } from "./roller.mjs" */
import { element } from "./dom.mjs";
import { Roller } from "./roller.mjs";

/**
 * Moves a snippet into a shadow root, which neither the blog's styles nor its own can cross.
 * @param {Element} root
 * @param {Element} host
 * @param {string} style
 */
function isolate(root, host, style) {
  // A snippet goes by the blog's colours, not the reader's system. Light text means a dark blog.
  const pixel = element("canvas", {}).getContext("2d");
  if (pixel) {
    pixel.fillStyle = getComputedStyle(host.parentElement ?? host).color;
    pixel.fillRect(0, 0, 1, 1);
  }
  const [red = 0, green = 0, blue = 0] = pixel?.getImageData(0, 0, 1, 1).data ?? [];
  root.classList.add(0.3 * red + 0.6 * green + 0.1 * blue > 140 ? "dark" : "light");
  host.attachShadow({ mode: "open" }).append(element("style", {}, style), root);
}

const host = document.currentScript?.parentElement;
const root = host?.querySelector(".tumble-sheet");
const data = host?.querySelector("script[data-tumble]")?.textContent;
if (host && root && data) {
  /** @type {Payload} */
  const payload = JSON.parse(data);
  if (payload.style) isolate(root, host, payload.style);
  const roller = new Roller(root, payload);
  const follow = () => roller.followLink(!payload.style);
  addEventListener("hashchange", follow);
  follow();
}
