// A prebuilt JupyterLab extension that needs no build: JupyterLab asks of it only `init` and `get`, and lends it the
// libraries. It highlights HiveQL in the Hive kernel and in %%hive cells, and Python in %%python cells.
(() => {
  const WORDS = new URL("words.json", document.currentScript.src);
  const MIME = "text/x-hiveql";
  const ESCAPE = /^\\(?:u[0-9a-f]{4}|[01][0-7]{2}|.|$)/i;
  let shared;

  async function library(name) {
    const versions = Object.values(shared[name]);
    return (await (versions.find((version) => version.loaded) ?? versions[0]).get())();
  }

  /** The first pattern that matches gives the style. A keyword that is a usual name is marked only in its phrase. */
  function rules(words) {
    const any = (kind, next = "") => new RegExp(`^(?:${words[kind].join("|").replaceAll(" ", "\\s+")})\\b${next}`, "i");
    return [
      [/^--.*/, "comment"],
      [/^\/\*\+.*?\*\//, "meta"],
      [/^`[^`]*`?/, "name"],
      [/^(?:\$\{[^}\s]*\}|\{\{[^{}]*\}\})/, "meta"],
      [/^\.[\p{L}_][\p{L}\d_]*/u, "name"],
      [/^\d+(?:\.\d*)?(?:e[+-]?\d+)?(?:bd|[lsyd])?\b/i, "number"],
      [any("phrases"), "keyword"],
      [any("beforeStrings", "(?=\\s+['\"])"), "keyword"],
      [any("constants"), "atom"],
      [any("types"), "variableName.standard"],
      [any("keywords"), "keyword"],
      [/^\w+(?=\()/, "propertyName"],
      [/^[\p{L}\d_]+/u, "name"],
      [/^[-+*/%<>=!&|^~]/, "operator"],
    ];
  }

  function insideQuotesOrComment(stream, state) {
    const isComment = state.closer === "*/";
    if (!isComment && stream.match(ESCAPE)) return "string.special";
    while (!stream.eol() && (isComment || stream.peek() !== "\\")) {
      if (stream.match(state.closer)) {
        state.closer = null;
        break;
      }
      stream.next();
    }
    return isComment ? "comment" : "string";
  }

  function hiveql(words) {
    const patterns = rules(words);
    return {
      name: "hiveql",
      languageData: { commentTokens: { line: "--" }, closeBrackets: { brackets: ["(", "[", "'", '"', "`"] } },
      startState: () => ({ closer: null, hasBegun: false }),
      token(stream, state) {
        if (state.closer) return insideQuotesOrComment(stream, state);
        if (stream.eatSpace()) return null;
        const isFirst = !state.hasBegun;
        state.hasBegun = true;
        if (isFirst && stream.match(/^%%?\w+(?:\s+--?\w[\w-]*(?:\s+[^\s-]\S*(?=\s+-|\s*$))?)*/)) return "meta";
        const rule = patterns.find(([pattern]) => !stream.match(/^\/\*(?!\+)/, false) && stream.match(pattern));
        if (rule) return rule[1];
        const isInPath = /[\w/]/.test(stream.string[stream.pos - 1] ?? "");
        if (!isInPath && stream.match("/*")) {
          state.closer = "*/";
          return "comment";
        }
        const character = stream.next();
        state.closer = `'"`.includes(character) ? character : null;
        return state.closer && "string";
      },
    };
  }

  /** A cell's magic chooses its language, over the kernel's. */
  function byMagic({ Compartment, EditorState, Prec }, supports, source) {
    const compartment = new Compartment();
    const magicOf = (text) => /^\s*%%(hive|python)(?:\s|$)/.exec(text)?.[1];
    const magicIn = (doc) => magicOf(doc.sliceString(0, 200));
    return [
      Prec.highest(compartment.of(supports[magicOf(source)] ?? [])),
      EditorState.transactionExtender.of(({ docChanged, startState, newDoc }) => {
        const isChanged = docChanged && magicIn(newDoc) !== magicIn(startState.doc);
        return isChanged ? { effects: compartment.reconfigure(supports[magicIn(newDoc)] ?? []) } : null;
      }),
    ];
  }

  async function plugin() {
    const [lab, state, { LanguageSupport, StreamLanguage }, words] = await Promise.all([
      ...["@jupyterlab/codemirror", "@codemirror/state", "@codemirror/language"].map(library),
      fetch(WORDS).then((response) => response.json()),
    ]);
    const hive = new LanguageSupport(StreamLanguage.define(hiveql(words)));
    async function activate(languages, extensions) {
      languages.addLanguage({ name: "HiveQL", mime: MIME, extensions: ["hql"], load: async () => hive });
      const python = (await languages.getLanguage("text/x-python")).support;
      extensions.addExtension({
        name: "hive-kernel:magics",
        factory({ model }) {
          try {
            const extension = byMagic(state, { hive, python }, model.sharedModel.getSource());
            return lab.EditorExtensionRegistry.createImmutableExtension(extension);
          } catch (error) {
            giveUp(error); // or no editor would open
            return null;
          }
        },
      });
    }
    return {
      id: "hive-kernel:highlighting",
      description: "Highlights HiveQL.",
      autoStart: true,
      optional: [lab.IEditorLanguageRegistry, lab.IEditorExtensionRegistry].filter(Boolean),
      activate: (_app, ...registries) => activate(...registries).catch(giveUp),
    };
  }

  function giveUp(error) {
    console.warn("hive-kernel cannot highlight HiveQL in this version of Jupyter.", error);
    return [];
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["hive-kernel"] = {
    init(scope) {
      shared = scope;
    },
    async get() {
      const exported = await plugin().catch(giveUp);
      return () => ({ __esModule: true, default: exported });
    },
  };
})();
