// A result as elements. Text enters the page only as text nodes, so markup in it stays text.

export const $ = (id) => document.getElementById(id);

/** `text` is the posting without markup; `entries` are the result's skills, looked up. */
export function showResult(result, text, entries) {
  const marks = ["title", "description"].flatMap((field) => highlight(field, text[field], result.skills));
  const items = result.skills.map((skill, rank) => skillItem(skill, entries[rank].definition));
  $("skills").replaceChildren(...items);
  link(items, marks);

  $("occupations").replaceChildren(
    ...result.occupations.map((o) => element("li", element("bdi", o.label), element("span", o.score.toFixed(2)))),
  );
  $("nearest").hidden = !result.occupations.length;
  $("credit").hidden = !result.skills.some((skill) => skill.id.startsWith("http://data.europa.eu/esco/"));
  $("results").hidden = result.status !== "ok";
}

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

/** Cuts the text wherever evidence starts or ends, since spans may overlap. Returns the marks. */
function highlight(field, text, skills) {
  const characters = [...text]; // Offsets count code points; a string's indexes do not.
  const spans = skills.flatMap((skill, rank) =>
    skill.evidence.filter((span) => span.field === field).map((span) => ({ ...span, rank })),
  );
  const edges = new Set([0, characters.length, ...spans.flatMap((span) => [span.start, span.end])]);
  const cuts = [...edges].sort((a, b) => a - b);
  const marks = [];
  const pieces = cuts.slice(1).map((end, i) => {
    const words = characters.slice(cuts[i], end).join("");
    const ranks = spans.filter((span) => span.start < end && end <= span.end).map((span) => span.rank);
    if (!ranks.length) return words;
    const node = element("mark", words);
    node.title = ranks.map((rank) => skills[rank].label).join(", ");
    marks.push({ node, ranks });
    return node;
  });
  $(`marked-${field}`).replaceChildren(...pieces);
  return marks;
}

function skillItem(skill, definition) {
  const item = $("skill").content.firstElementChild.cloneNode(true);
  const part = (name) => item.querySelector(`.${name}`);
  const quotes = [...new Set(skill.evidence.map((span) => span.text))].map((text) => element("q", text));
  item.className = skill.kind;
  part("label").append(skill.label);
  part("kind").append(skill.kind);
  part("bar").firstElementChild.style.width = `${100 * skill.score}%`;
  part("score").append(skill.score.toFixed(2));
  part("why").append(...(quotes.length ? quotes : [skill.reason ?? ""]));
  part("definition").append(definition);
  return item;
}

/** Pointing at a skill, or tabbing to it, lights up its words; a click on either finds the other. */
function link(items, marks) {
  items.forEach((item, rank) => {
    const nodes = marks.filter((mark) => mark.ranks.includes(rank)).map((mark) => mark.node);
    const light = () => {
      for (const { node } of marks) node.classList.toggle("lit", nodes.includes(node));
    };
    item.addEventListener("pointerenter", light);
    item.addEventListener("focusin", light);
    item.querySelector("button").addEventListener("click", () => nodes[0]?.scrollIntoView({ block: "nearest" }));
  });
  for (const { node, ranks } of marks) {
    node.addEventListener("click", () => items[ranks[0]].querySelector("button").focus());
  }
}
