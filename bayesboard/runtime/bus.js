// What the components of one tab share. Gestures are numbered and sent again until Python acknowledges them,
// and kept until they are saved, so that neither a busy server nor a new one loses any.
const bus = (window.bayesboard ??= {
  client: Math.random().toString(36).slice(2),
  last: 0,
  greetings: 0,
  events: [],
  views: new Map(),
  deliver() {},
  send(type, fields = {}) {
    this.events.push({ ...fields, type, number: ++this.last });
    this.deliver();
  },
  after([client, number], events = this.events) {
    return events.filter((event) => client !== this.client || event.number > number);
  },
});

const TEXT_BOXES = ".stTextInput input, .stTextArea textarea";

// A component's clean-up also runs when newer data overtakes older, with the component still on the page.
const whenRemoved = (element, action) => () => setTimeout(() => element.isConnected || action());
