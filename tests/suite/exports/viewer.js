// Plays a user on the viewer's page, to which viewer.rs appends it. The verdict replaces the page.

/** @param {string} selector */
const all = (selector) => [...document.querySelectorAll(selector)];

/** @param {string} selector */
const texts = (selector) => all(selector).map((element) => element.textContent ?? "");

/** @param {string} selector @param {string} text */
function locate(selector, text = "") {
  const found = all(selector).find((element) => element.textContent?.includes(text));
  if (!found) throw new Error(`no ${selector} with "${text}" among ${texts(selector).join(" | ")}`);
  return found;
}

/** @param {unknown} found @param {unknown} wanted */
function expect(found, wanted) {
  if (String(found) !== String(wanted)) throw new Error(`found ${found}, wanted ${wanted}`);
}

/** @param {string} selector @param {string} text @param {boolean} shiftKey */
function click(selector, text = "", shiftKey = false) {
  const element = locate(selector, text);
  element.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
  element.dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
  element.dispatchEvent(new MouseEvent("click", { bubbles: true, shiftKey }));
}

/** @param {Element | null} control @param {string} value */
function set(control, value) {
  Object.assign(control ?? {}, { value });
  control?.dispatchEvent(new Event("input"));
  control?.dispatchEvent(new Event("change"));
}

/** @param {string} name @param {string} value */
const choose = (name, value) =>
  set(locate("nav label:has(select)", name).querySelector("select"), value);

/** @param {string} query */
function search(query) {
  set(locate("#search"), query);
  locate("#search").dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
}

const captions = (kind = "") => texts(`#scene .state${kind} > text`).sort();

function inspectStatesAndSteps() {
  expect(captions(), "S0,S2,S3,S4,S5,S6");
  const kinds = ["initial", "accepting", "error", "stopped", "dead-end", "choice"];
  expect(
    kinds.map((kind) => captions(`.${kind}`).join("+")),
    "S0,S0,S3,S4,S5,S2+S6",
  );
  locate("#variety", "Door.count");
  click("#scene .state", "S3");
  locate("#panel .fault", "the hinge broke");
  locate("#panel .field", "Door.IsOdd = true");
  click("#panel button", "Shortest path");
  expect(texts("#scene text.marked").sort(), "Open(1)/True,event Broke");
  click("#scene .state", "S2", true);
  expect(texts("#panel td").slice(3), "Door.count,3,2,Door.hinge.angle,30,20");
  click("#scene .state", "S2");
  locate("#panel details").dispatchEvent(new Event("toggle"));
  locate("#panel .field .field", "angle = 20");
}

function inspectStep() {
  click("#scene .link text", "Open");
  locate("#panel .code", "Door_R1");
  expect(texts("#panel section pre"), "static bool Open(int key)\n{\n    return key < 2;\n}");
  click("#scene .link text", "Said");
  locate("#panel pre", "\u003c/script>\u003c!--\u003cimg src=x>");
  expect(all("img").length, 0);
}

function searchAndWalk() {
  search("count = 4");
  expect(captions(".selected"), "S4");
  search("door_r1");
  locate("#panel pre", "call Open(1)");
  click("nav button", "Walk");
  click("#panel .item", "Open");
  click("#panel .item", "Said");
  locate("#panel h2", "at S6");
  click("#panel button", "Back");
  expect(captions(".selected"), "S2");
}

function filter() {
  click("nav label", "Collapse calls");
  expect(captions().length, 7);
  click("nav label", "Collapse calls");
  click("nav label", "Said");
  expect(captions(), "S0,S2,S3");
  search("S5");
  expect(captions(".selected"), "S5");
  click("nav label", "Error paths only");
  expect(captions(), "S0,S2,S3");
  click("nav label", "Error paths only");
  choose("Label", "Door.count");
  expect(captions(), "0,2,3,4,5,6");
  choose("Group", "Door.IsOdd");
  expect(captions(), "false ×4,true ×2");
}

function moveAbout() {
  const box = () => locate("#scene .state").getBoundingClientRect();
  const before = box();
  locate("#canvas").dispatchEvent(new PointerEvent("pointerdown", { clientX: 100, clientY: 200 }));
  dispatchEvent(new PointerEvent("pointermove", { clientX: 150, clientY: 200 }));
  dispatchEvent(new PointerEvent("pointerup"));
  expect(Math.round(box().x - before.x), 50);
  locate("#canvas").dispatchEvent(new WheelEvent("wheel", { deltaY: -200 }));
  expect(box().width > before.width, true);
  const background = () => getComputedStyle(document.body).backgroundColor;
  const light = background();
  click("#theme");
  expect(background() === light, false);
}

export function smallGraph() {
  for (const part of [inspectStatesAndSteps, inspectStep, searchAndWalk, filter, moveAbout]) part();
}

export function largeGraph() {
  locate("#summary", "100,000 states");
  expect(captions().length, 12);
  click("#scene [data-state='11'] .more");
  expect(captions().length, 14);
  search("place=99999");
  expect(captions(".selected"), "S99999");
  const boxes = all("#scene .state .outline:nth-of-type(2)").map((shape) =>
    shape.getBoundingClientRect(),
  );
  const overlap = (/** @type {DOMRect} */ a, /** @type {DOMRect} */ b) =>
    a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(boxes.length > 20 && !boxes.some((a) => boxes.some((b) => overlap(a, b))), true);
}

export function testSuite() {
  expect(captions(".initial").length, 4);
  choose("Test", "3");
  expect(texts("#scene .link text"), "call Right,call Right");
}

export function testRun() {
  locate("#panel p", "4 of 7 steps");
  locate("#panel .fault", "expected Wore");
  expect(
    [".failing", ".covered", ".uncovered"].map((kind) => all(`#scene .link${kind}`).length),
    "2,1,3",
  );
  click("#panel button", "failing trace");
  expect(captions(".selected"), "S6");
}

/** @param {() => void} scenario */
export function play(scenario) {
  let verdict = "passed";
  try {
    scenario();
  } catch (error) {
    verdict = String(error instanceof Error ? error.stack : error);
  }
  document.head.replaceChildren();
  document.body.replaceChildren(verdict);
}
