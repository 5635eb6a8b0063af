// The page of a diff. DATA is what `diff --json` prints, and what analysis/diff/output/page.c adds.
import { $, make, onLink, readLink, writeLink } from "./common.js";
import { showChange } from "./diff/change.js";
import { ChangeList } from "./diff/list.js";
import { showPictures } from "./diff/pictures.js";
import { firstEventWords, pixelWords } from "./diff/words.js";

function showHead() {
  $("summary").textContent = DATA.summary;
  $("name-a").textContent = DATA.a;
  $("name-b").textContent = DATA.b;
  $("notes").append(...DATA.notes.map(note => make("li", "", note.message)));
  const pixels = DATA.render ?? DATA.pictures;
  if (pixels) $("pixels").textContent = pixelWords(pixels, DATA.render != null);
  if (DATA.render?.first_event) $("first").textContent = firstEventWords(DATA.render.first_event);
}

const list = new ChangeList((change, byUser) => {
  showChange(change);
  if (byUser) writeLink({ change: change?.number, filter: $("filter").value || null });
});

function follow(link) {
  $("filter").value = link.filter ?? "";
  list.reveal(DATA.changes.find(change => change.number == link.change));
}

showHead();
if (DATA.pictures) showPictures(DATA.pictures);
document.querySelector("main").hidden = !DATA.changes.length;
follow(readLink());
onLink(follow);
