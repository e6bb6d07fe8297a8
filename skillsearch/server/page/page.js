// The form, and its requests to the API.
import { $, showResult } from "./render.js";

const TOP = 50;
const TYPING_PAUSE_MS = 150;

async function api(path, { query = [], body, signal } = {}) {
  const token = $("token").value.trim();
  const response = await fetch(`v1/${path}?${new URLSearchParams(query)}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new Error("The server did not answer. Is it still running?");
  });
  if (response.status === 401) {
    $("token-field").hidden = false;
    $("token").focus();
    throw new Error(token ? "That is not this server's token." : "Enter this server's token.");
  }
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `The server answered ${response.status}.`);
  return answer;
}

function say(text, { failed = false } = {}) {
  $("message").textContent = text;
  $("message").classList.toggle("failed", failed);
}

async function loadIndexes() {
  const { indexes } = await api("indexes");
  $("index").replaceChildren(...indexes.map((i) => new Option(i.name, i.name, false, i.default)));
}

let running;

async function search() {
  running?.abort();
  const { signal } = (running = new AbortController());
  const posting = { title: $("title").value, description: $("description").value };
  $("welcome").hidden = true;
  say("Searching…");
  try {
    if (!$("index").value) await loadIndexes();
    const index = $("index").value;
    const body = { ...posting, index, kind: $("kind").value, top: TOP };
    const result = await api("query", { body, signal });
    const query = [["index", index], ...result.skills.map((skill) => ["id", skill.id])];
    const [text, { skills }] = await Promise.all([
      api("plain-text", { body: posting, signal }),
      result.skills.length ? api("skills", { query, signal }) : { skills: [] },
    ]);
    if (signal.aborted) return;
    showResult(result, text, skills);
    say([summary(result), ...result.warnings].join(" "));
  } catch (error) {
    if (signal.aborted) return;
    $("results").hidden = true;
    say(error.message, { failed: true });
  }
}

function summary({ status, skills, index }) {
  if (status === "empty") return "Type a title or paste a description.";
  if (!skills.length) return `No skill in ${index} fits this text.`;
  const stated = skills.filter((skill) => skill.kind === "stated").length;
  const cut = skills.length === TOP ? ` These are the best ${TOP}.` : "";
  return `${stated} stated and ${skills.length - stated} inferred, from ${index}.${cut}`;
}

async function suggestTitles() {
  const query = { q: $("title").value, of: "occupations", index: $("index").value };
  const { labels } = await api("labels", { query }).catch(() => ({ labels: [] }));
  if (query.q === $("title").value) $("titles").replaceChildren(...labels.map((l) => new Option(l.match)));
}

let pause;
$("title").addEventListener("input", () => {
  clearTimeout(pause);
  if ($("index").value) pause = setTimeout(suggestTitles, TYPING_PAUSE_MS);
});
$("description").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) search();
});
$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});
$("try").addEventListener("click", () => {
  $("title").value = $("example").title;
  $("description").value = $("example").content.textContent.trim();
  $("submit").focus();
  search();
});
for (const id of ["index", "kind"]) $(id).addEventListener("change", () => running && search());

loadIndexes().catch((error) => say(error.message, { failed: true }));
