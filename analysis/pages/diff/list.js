// The list of changes, with its filter and its keys. Only the rows in sight are in the document.
import { $, count, isTyping, make } from "../common.js";
import { SIGNS, changeWords, eventWords, heading, places } from "./words.js";

const UNFOLDED = 3, ROW_HEIGHT = 24, SPARE_ROWS = 10;

const plain = text => text.toLowerCase().replace(/\s+/g, " ").trim();
const foldWords = change => `and ${DATA.groups[change.group] - 1} more like it`;

// All that the list shows of a change, and what is shown once it is chosen, but for the source.
function searchText(change, leadsFold) {
  return plain([`${SIGNS[change.kind]} ${eventWords(change)}${changeWords(change)}`, leadsFold ? foldWords(change) : "",
    heading(change), change.kind, change.what, change.topic, change.before, change.after, places(change),
    change.details[0]?.patch].join(" "));
}

export class ChangeList {
  // Each row is {heading}, {change}, or {change, fold: true} for the like changes that follow that one.
  #rows = [];
  #chosen = -1;
  #unfolded = new Set();
  #changes = [...DATA.changes.filter(change => !change.leftover), ...DATA.changes.filter(change => change.leftover)];
  #leaders = new Map();
  #texts = new Map();
  #onChoose;

  // `onChoose` is given the change, if there is one, and whether the user chose it.
  constructor(onChoose) {
    this.#onChoose = onChoose;
    for (const change of this.#changes)
      if (DATA.groups[change.group] > UNFOLDED && !this.#leaders.has(change.group)) this.#leaders.set(change.group, change);
    const missing = Object.values(DATA.groups).reduce((sum, size) => sum + size, 0) - DATA.changes.length;
    if (missing) $("left-off").textContent = `This page leaves off ${count(missing, "like change")}; --json has all.`;
    $("filter").oninput = () => this.#fill(this.#rows[this.#chosen]?.change, true);
    $("changes").onscroll = () => this.#draw();
    addEventListener("resize", () => this.#draw());
    addEventListener("keydown", press => this.#takeKey(press));
  }

  // Chooses the change, though it is folded away or the filter hides it. With none, it chooses the first.
  reveal(change) {
    if (change && !this.#matches(change, plain($("filter").value))) $("filter").value = "";
    this.#fill(change, false);
  }

  #matches(change, wanted) {
    if (wanted && !this.#texts.has(change)) this.#texts.set(change, searchText(change, this.#leaders.get(change.group) == change));
    return !wanted || this.#texts.get(change).includes(wanted);
  }

  #fill(keep, byUser) {
    const wanted = plain($("filter").value);
    const found = this.#changes.filter(change => this.#matches(change, wanted));
    if (!wanted && keep && this.#leaders.get(keep.group) != keep) this.#unfolded.add(keep.group);
    let last = null;
    this.#rows = [];
    for (const change of found) {
      const leader = !wanted && !this.#unfolded.has(change.group) && this.#leaders.get(change.group);
      if (leader && leader != change) continue;
      if (heading(change) != last) this.#rows.push({ heading: last = heading(change) });
      this.#rows.push({ change });
      if (leader) this.#rows.push({ change, fold: true });
    }
    $("found").textContent = wanted ? `${found.length} of ${this.#changes.length}` : "";
    $("rows").style.height = `${this.#rows.length * ROW_HEIGHT}px`;
    const kept = keep ? this.#rows.findIndex(row => row.change == keep) : -1;
    this.#choose(kept < 0 ? 1 : kept, byUser);
  }

  #choose(index, byUser) {
    const box = $("changes");
    this.#chosen = index;
    // A heading comes into sight with its first change.
    const top = (index - (this.#rows[index - 1]?.change ? 0 : 1)) * ROW_HEIGHT;
    box.scrollTop = Math.min(Math.max(box.scrollTop, (index + 1) * ROW_HEIGHT - box.clientHeight), top);
    box.setAttribute("aria-activedescendant", `row-${index}`);
    this.#draw();
    this.#onChoose(this.#rows[index]?.change, byUser);
  }

  #activate(index) {
    const row = this.#rows[index];
    if (!row?.fold) return this.#choose(index, true);
    this.#unfolded.add(row.change.group);
    this.#fill(row.change, true);
  }

  #element(index) {
    const { heading: title, change, fold } = this.#rows[index];
    const element = !change ? make("div", "heading", title)
      : fold ? make("div", "more", foldWords(change))
      : make("div", change.kind, make("b", "", SIGNS[change.kind]), " ", make("span", "dim", eventWords(change)), changeWords(change));
    Object.assign(element.style, { top: `${index * ROW_HEIGHT}px`, lineHeight: `${ROW_HEIGHT}px` });
    if (!change) return element;
    element.setAttribute("role", "option");
    element.setAttribute("aria-selected", index == this.#chosen);
    return Object.assign(element, { id: `row-${index}`, onclick: () => this.#activate(index) });
  }

  #draw() {
    const box = $("changes"), elements = [];
    const end = Math.min(Math.ceil((box.scrollTop + box.clientHeight) / ROW_HEIGHT) + SPARE_ROWS, this.#rows.length);
    for (let index = Math.max(Math.floor(box.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0); index < end; index++)
      elements.push(this.#element(index));
    $("rows").replaceChildren(...elements);
  }

  // The keys work wherever the focus is, but for those that the focused control needs.
  #takeKey(press) {
    const page = Math.floor($("changes").clientHeight / ROW_HEIGHT), all = this.#rows.length;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, ...!isTyping(press) && { End: all, Home: -all } };
    if (!all || press.target.type == "range" || press.altKey || press.ctrlKey || press.metaKey) return;
    if (press.key == "Enter" && !press.target.matches("button")) this.#activate(this.#chosen);
    const step = steps[press.key];
    if (!step) return;
    press.preventDefault();
    const index = Math.min(Math.max(this.#chosen + step, 1), all - 1);
    this.#choose(this.#rows[index].change ? index : index + Math.sign(step), true);
  }
}
