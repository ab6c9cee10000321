// Keeps the index up to date. The server writes the listing, with all that comes from files escaped.

const REFRESH_MILLISECONDS = 1000;
const listing = document.querySelector("main");
let shown = "";

function show(html) {
  const order = [...listing.querySelectorAll("li")].map((row) => row.id);
  const [focused, isPointedAt] = [document.activeElement.id, listing.querySelector("ol:hover")];
  if (html === shown || listing.matches(":active")) return; // a click in progress needs its element
  listing.innerHTML = html;
  shown = isPointedAt ? "" : html;
  // Rows do not change places under the pointer.
  if (isPointedAt) listing.querySelector("ol").prepend(...order.map((id) => document.getElementById(id)).filter(Boolean));
  document.getElementById(focused)?.focus({ preventScroll: true });
}

listing.onclick = ({ target }) => {
  if (target.id !== "adapt") return;
  [target.disabled, shown] = [true, ""];
  fetch("model", { method: "PUT" }).catch(() => {}); // the next refresh says that the server has stopped
};

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MILLISECONDS));
  if (document.hidden) continue;
  const html = await fetch(`listing${location.search}`).then((answer) => answer.ok && answer.text()).catch(() => "");
  document.getElementById("stopped").hidden = Boolean(html);
  if (html) show(html);
}
