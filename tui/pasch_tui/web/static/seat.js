// Follows the table and sends what the player does. The server draws and translates everything.
"use strict";

const words = document.body.dataset;
const byId = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
// The server is never silent for more than 15 seconds.
const SILENCE = 35000;
const RETRY = 1000;
const DOUBLE_TAP = 500;

// Elements that have not changed stay, and with them the focus and what was typed.
function patch(part, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const old = [...part.children];
  const wanted = [...template.content.children].map((fresh) => {
    const same = old.findIndex((element) => element.isEqualNode(fresh));
    return same < 0 ? fresh : old.splice(same, 1)[0];
  });
  old.forEach((element) => element.remove());
  wanted.forEach((element, index) => {
    if (part.children[index] !== element) part.insertBefore(element, part.children[index] ?? null);
  });
}

function draw(state) {
  const turn = byId("turn");
  const asked = turn.querySelector(".turn");
  const focused = document.activeElement;
  for (const [id, html] of Object.entries(state.html)) patch(byId(id), html);
  document.body.className = state.hero === null ? "watch" : "seat";
  if (!focused.isConnected) turn.focus({ preventScroll: true });
  if (state.question && turn.querySelector(".turn") !== asked) {
    if (document.activeElement.tagName !== "INPUT") scrollTo(0, 0);
    if (!asked && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(100);
  }
}

function tell(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

// EventSource would show neither the heartbeat nor why it was refused.
let stream = new AbortController();

async function listen() {
  stream = new AbortController();
  let silence = setTimeout(() => stream.abort(), SILENCE);
  try {
    const response = await fetch("events", { signal: stream.signal });
    if (!response.ok) return response.status === 404 ? words.gone : words.offline;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk; !(chunk = await reader.read()).done; ) {
      clearTimeout(silence);
      silence = setTimeout(() => stream.abort(), SILENCE);
      const events = (rest + chunk.value).split("\n\n");
      rest = events.pop();
      const latest = events.filter((event) => event.startsWith("data: ")).pop();
      if (latest) draw(JSON.parse(latest.slice("data: ".length)));
      tell("connection", "");
    }
  } catch {
    // Whatever the cause, the next try mends it or is refused.
  } finally {
    clearTimeout(silence);
    stream.abort();
  }
  return words.offline;
}

async function follow() {
  for (;;) {
    const trouble = await listen();
    tell("connection", trouble);
    await pause(trouble === words.gone ? 5 * RETRY : RETRY);
  }
}

// A phone that has slept may hold a connection that is dead without its knowing.
document.addEventListener("visibilitychange", () => document.hidden || stream.abort());
addEventListener("online", () => stream.abort());
addEventListener("offline", () => stream.abort());

// An act that got no answer keeps its key, so that trying it again plays it once.
let unanswered = { act: "", key: "" };
let busy = false;

async function post(act) {
  if (unanswered.act !== JSON.stringify(act)) {
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    unanswered = { act: JSON.stringify(act), key };
  }
  const body = JSON.stringify({ ...act, key: unanswered.key });
  const headers = { "Content-Type": "application/json" };
  for (let tries = 0; tries < 3; tries++) {
    if (tries) await pause(RETRY);
    try {
      const signal = AbortSignal.timeout?.(5000);
      const answer = await (await fetch("act", { method: "POST", headers, body, signal })).json();
      unanswered = { act: "", key: "" };
      return answer;
    } catch {
      // The act or its answer was lost.
    }
  }
  return { ok: false, error: words.unsent };
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (busy) return;
  const form = event.target;
  const main = document.querySelector("main");
  busy = true;
  main.classList.add("busy");
  tell("error", "");
  const settled = pause(DOUBLE_TAP);
  const answer = await post({ offer: form.dataset.offer, ...Object.fromEntries(new FormData(form)) });
  if (answer.ok) form.reset();
  else tell("error", answer.error);
  // The second half of a double tap would hit whatever has taken the button's place.
  if (!form.querySelector("input")) await settled;
  busy = false;
  main.classList.remove("busy");
});

byId("error").addEventListener("click", () => tell("error", ""));
follow();
