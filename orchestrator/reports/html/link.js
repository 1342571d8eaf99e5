/** The part of the address after "#", which says what is shown. */
let linked = new URLSearchParams();
let linkTimer = 0;

export function readLink() {
  clearTimeout(linkTimer);
  linked = new URLSearchParams(location.hash.slice(1));
  return new URLSearchParams(linked);
}

/** @param {Record<string, string>} changes An empty value takes its key out. */
export function updateLink(changes) {
  const placeOf = () => ["view", "test"].map((key) => linked.get(key) ?? "").join("");
  const [left, leftLink] = [placeOf(), "#" + linked];
  for (const [key, value] of Object.entries(changes)) {
    if (value) linked.set(key, value);
    else linked.delete(key);
  }
  clearTimeout(linkTimer);
  // Each test is a step of the browser's history.
  if (left && placeOf() !== left) {
    history.replaceState(null, "", leftLink);
    history.pushState(null, "", "#" + linked);
  }
  // Browsers refuse a page that changes its address at every frame.
  linkTimer = setTimeout(() => history.replaceState(null, "", "#" + linked), 120);
}

/** Has the next change replace the address, as when the address itself asked for it. */
export function forgetPlace() {
  for (const key of ["view", "test"]) linked.delete(key);
}
