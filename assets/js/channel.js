// Asks the server for one part of the page. One request is under way at a time and the newest
// wish goes next, so a dragged slider neither floods the server nor gets answers out of order.

import { button, call, sleep } from "./dom.js";
import * as state from "./state.js";
import { Status } from "./status.js";

const POLL_MS = 120;
const RETRY_MS = [200, 1000];
const TAB = [...crypto.getRandomValues(new Uint32Array(2))].join("-");

/** A worker that dies takes its requests with it, and another can answer them. */
async function insist(body) {
  for (const wait of RETRY_MS) {
    const answer = await call("POST", "view", body);
    if (!answer.unanswered) return answer;
    await sleep(wait);
  }
  return call("POST", "view", body);
}

export class Channel {
  /** `apply` takes a finished view; `have` lists geometry that need not be sent again. */
  constructor(name, page, { apply, applyPart = apply, have = () => [], staleNote = "" }) {
    Object.assign(this, { name, page, apply, applyPart, have, staleNote });
    this.status = new Status(name);
  }

  /** `handlers` may take over an error or a cancellation, by `failed` and `cancelled`. */
  ask(view, query, handlers = {}) {
    this.wish = { view, query, handlers };
    this.cancelling = false;
    if (!this.busy) this.run();
  }

  async run() {
    this.mark(true);
    try {
      while (this.wish) {
        const wish = this.wish;
        this.wish = null;
        await this.fulfil(wish);
      }
    } finally {
      this.mark(false);
    }
  }

  mark(busy) {
    this.busy = busy;
    document.body.classList.toggle(`awaiting-${this.name}`, busy);
  }

  async fulfil({ view, query, handlers }) {
    const body = { page: this.page, place: `${TAB}/${this.name}`, view, query, have: this.have() };
    const again = (text) => button(text, () => this.ask(view, query, handlers));
    const note = this.hasResult && this.staleNote;
    let answer = await insist(body);
    while (answer.status === "running") {
      if (answer.partial) await this.applyPart(answer.partial, query);
      this.status.progress(answer.stage, answer.done, () => (this.cancelling = true));
      await sleep(POLL_MS);
      if (this.wish) return;
      if (this.cancelling) {
        await call("POST", "cancel", body);
        return handlers.cancelled?.() ?? this.status.problem("stopped", "Stopped.", note, again("Resume"));
      }
      answer = await insist(body);
    }
    if (answer.partial) await this.applyPart(answer.partial, query);
    if (answer.status === "done") {
      this.status.clear();
      this.hasResult = true;
      await this.apply(answer, query);
    } else if (handlers.failed) handlers.failed(answer);
    else if (state.knows(answer.option)) {
      const settle = (value) => state.set({ [answer.option]: value });
      this.status.question(answer.message, answer.choices, settle);
    } else this.status.problem("error", answer.message, note, again("Try again"));
  }
}
