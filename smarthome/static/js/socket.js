// A websocket to our own server that keeps coming back, until the person is signed out.

const SIGNED_OUT = 4401;
const LONGEST_WAIT = 15_000;

export function connect(path, { onMessage, onOpen, onClose }) {
  let socket;
  let retry;
  let failures = 0;

  function open() {
    clearTimeout(retry);
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${path}`);
    socket.onmessage = (event) => onMessage(JSON.parse(event.data));
    socket.onopen = () => {
      failures = 0;
      onOpen?.();
    };
    socket.onclose = ({ code }) => {
      onClose?.();
      if (code === SIGNED_OUT) return location.reload(); // which leads to the login page
      // The random part keeps a houseful of pages from returning at the same instant.
      retry = setTimeout(open, Math.min(250 * 2 ** failures++, LONGEST_WAIT) * (1 + Math.random() / 2));
    };
  }

  // A phone that has just woken up should not sit out the rest of a long wait.
  const hurry = () => !document.hidden && socket.readyState === WebSocket.CLOSED && open();
  addEventListener("online", hurry);
  document.addEventListener("visibilitychange", hurry);
  open();

  return {
    /** Says whether the message could be sent. */
    send(message) {
      const isOpen = socket.readyState === WebSocket.OPEN;
      if (isOpen) socket.send(JSON.stringify(message));
      return isOpen;
    },
  };
}
