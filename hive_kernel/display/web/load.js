// A module that came as text cannot import its neighbours by name, so each gets the address of a blob.
export function load(sources, wanted) {
  const addresses = {};
  for (const [name, source] of Object.entries(sources)) {
    const linked = source.replace(/from "\.\/([\w-]+\.js)"/g, (_, other) => `from "${addresses[other]}"`);
    addresses[name] = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
  }
  return Promise.all(wanted.map((name) => import(addresses[name])));
}
