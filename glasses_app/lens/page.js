// The page on the lens: a dim header over a body, changed in place where possible since a rebuild flickers.

import { HEADER_HEIGHT, LENS_HEIGHT, LENS_WIDTH, PADDING } from "../device/font.js";
import {
  CreateStartUpPageContainer,
  RebuildPageContainer,
  StartUpPageCreateResult,
  TextContainerUpgrade,
} from "../vendor/even_hub_sdk/index.js";

/** @import { Picture } from "../types.js" */

const BOXES = {
  header: { id: 1, top: 0, height: HEADER_HEIGHT, brightness: 2 },
  body: { id: 2, top: HEADER_HEIGHT, height: LENS_HEIGHT - HEADER_HEIGHT, brightness: 4 },
};
// The body goes first: it is what the wearer is waiting for.
const PARTS = /** @type {const} */ (["body", "header"]);
// Past these limits the whole page is refused.
const MENU_ITEMS = 10;
const MENU_LABEL_CHARS = 32;
const ASK_BEFORE_EXIT = 1;

/**
 * One space blanks a box. A trailing newline would count as a line.
 * @param {string} text
 */
const contentOf = (text) => text.trimEnd() || " ";

export class LensPage {
  /** False while the exit dialog is up, and once the wearer has left the app. */
  visible = true;
  /** False while the glasses are off, and while the menu covers the page. */
  watched = true;
  /** When the last write ended, or Infinity during one. */
  wroteAt = -Infinity;
  /** @type {(open: boolean) => void} */
  onExitDialog = () => {};
  #host;
  #created = false;
  /** @type {Picture | null} null when the page has to be built again */
  #shown = null;
  /** @type {string[]} Only ever added to, so that a pick from a menu that has since changed keeps its meaning. */
  #menuIds = [];

  /** @param {import("./host.js").Host} host */
  constructor(host) {
    this.#host = host;
  }

  /** The lens may no longer hold the page. */
  invalidate() {
    this.#shown = null;
  }

  /** @param {number} number */
  menuItem(number) {
    return this.#menuIds[number - 1];
  }

  /** @param {Picture} picture */
  async draw(picture) {
    const shown = this.#shown;
    const sameMenu = shown && JSON.stringify(shown.menu) === JSON.stringify(picture.menu);
    this.#shown = picture;
    try {
      if (!(sameMenu && (await this.#upgrade(shown, picture)))) await this.#build(picture);
    } catch (error) {
      this.invalidate();
      throw error;
    }
  }

  /** Show the system's exit dialog. It covers the page, and the wearer may cancel it. */
  async exit() {
    this.onExitDialog(true);
    const asked = await this.#host.call((sdk) => sdk.shutDownPageContainer(ASK_BEFORE_EXIT)).catch(() => false);
    if (!asked) this.onExitDialog(false);
  }

  /**
   * @param {Picture} shown
   * @param {Picture} picture
   */
  async #upgrade(shown, picture) {
    for (const part of PARTS.filter((part) => shown[part] !== picture[part])) {
      const change = { containerID: BOXES[part].id, containerName: part, content: contentOf(picture[part]) };
      if (!(await this.#write((sdk) => sdk.textContainerUpgrade(new TextContainerUpgrade(change))))) return false;
    }
    return true;
  }

  /** @param {Picture} picture */
  async #build(picture) {
    const layout = this.#layout(picture);
    const first = CreateStartUpPageContainer.fromJson(layout);
    // Create works once for each launch. After a reload it is refused, and rebuild works instead.
    const result = this.#created ? null : await this.#write((sdk) => sdk.createStartUpPageContainer(first));
    this.#created =
      result === StartUpPageCreateResult.success ||
      (await this.#write((sdk) => sdk.rebuildPageContainer(RebuildPageContainer.fromJson(layout))));
    if (!this.#created) throw new Error("the glasses refused the page");
  }

  /**
   * @template T
   * @param {(sdk: import("./host.js").Sdk) => Promise<T>} method
   */
  #write(method) {
    const written = this.#host.call((sdk) => {
      this.wroteAt = Infinity;
      return method(sdk);
    });
    return written.finally(() => (this.wroteAt = performance.now()));
  }

  /** @param {Picture} picture */
  #layout(picture) {
    const textObject = PARTS.map((part) => ({
      containerID: BOXES[part].id,
      containerName: part,
      xPosition: 0,
      yPosition: BOXES[part].top,
      width: LENS_WIDTH,
      height: BOXES[part].height,
      paddingLength: PADDING,
      textColor: BOXES[part].brightness,
      isEventCapture: Number(part === "body"),
      content: contentOf(picture[part]),
    }));
    const menuItems = picture.menu.slice(0, MENU_ITEMS).map(({ id, label }) => ({
      itemID: this.#menuIds.indexOf(id) + 1 || this.#menuIds.push(id),
      itemName: label.slice(0, MENU_LABEL_CHARS),
    }));
    const menuObject = menuItems.length ? { menuItems } : undefined;
    return { containerTotalNum: textObject.length, textObject, menuObject };
  }
}
