// A module that came as text cannot import its neighbours by name, so each gets the address of a blob.
export function load(sources, wanted) {
  // A page never frees a module, so all outputs share one of each.
  const key = Symbol.for("hive-kernel modules");
  globalThis[key] ??= new Map();
  const [known, addresses] = [globalThis[key], {}];
  for (const [name, source] of Object.entries(sources)) {
    const linked = source.replace(/from "\.\/([\w-]+\.js)"/g, (_, other) => `from "${addresses[other]}"`);
    if (!known.has(linked)) known.set(linked, URL.createObjectURL(new Blob([linked], { type: "text/javascript" })));
    addresses[name] = known.get(linked);
  }
  return Promise.all(wanted.map((name) => import(addresses[name])));
}
