// What the components of one tab share. Gestures are numbered and sent again until Python acknowledges them,
// and kept until they are saved, so that neither a busy server nor a new one loses any.
//
// It lies on the window for tests and benchmarks, and because an upgraded server sends every module anew.
window.bayesboard ??= {
  client: Math.random().toString(36).slice(2),
  last: 0,
  greetings: 0,
  events: [],
  held: false, // Delivery waits while a click is previewed.
  deliver() {},
  // Returns the gesture's number.
  send(type, fields = {}) {
    this.events.push({ ...fields, type, number: ++this.last });
    this.deliver();
    return this.last;
  },
  // The number of this tab's last gesture that Python's acknowledgement covers.
  answered([client, number]) {
    return client === this.client ? number : 0;
  },
};

export const bus = window.bayesboard;

// What Python wrote at the end of the last whole page.
export const pageEnd = () => document.querySelector(".page-end")?.dataset ?? {};
