const RETRY_MS = 1000;

const rest = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

/** Keeps a session up to date with the server, through failed requests, and sends it replies. */
export class Connection {
  /** What has gone wrong with the last request, in a sentence. */
  trouble = "";
  #answering = null;
  #session;
  #onChange;

  constructor(session, onChange) {
    this.#session = session;
    this.#onChange = onChange;
  }

  /** The open question, unless this page's reply to it is on its way. */
  get question() {
    const { question } = this.#session;
    return question?.id === this.#answering ? null : question;
  }

  async listen() {
    for (let [seen, server, failed] = [0, null, false]; !this.#session.closed; ) {
      const asked = fetch(`/events?seen=${seen}&at_once=${failed}`);
      const news = await asked.then((response) => response.json()).catch(() => null);
      failed = !news;
      this.trouble = failed ? "plylab does not answer; still trying." : "";
      if (news) {
        // Another run has taken the port.
        if (news.server !== (server ??= news.server)) return location.reload();
        news.events.forEach((event) => this.#session.hear(event));
        seen += news.events.length;
      }
      // A long backlog comes in parts, and only its end is the present.
      if (failed || seen >= news.total) this.#onChange();
      if (failed) await rest();
    }
  }

  async reply(answer) {
    const { id } = this.question;
    [this.#answering, this.trouble] = [id, ""];
    this.#onChange();
    const body = JSON.stringify({ id, ...answer });
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
    const response = await fetch("/reply", request).catch(() => null);
    if (response?.ok) return;
    this.trouble = (await response?.text().catch(() => "")) || "That did not reach plylab; try again.";
    this.#onChange();
    await rest();
    if (this.#answering === id) this.#answering = null;
    this.#onChange();
  }
}
