const DEBOUNCE_MS = 400;

// How long the page trusts an accepted change over a server that has not applied it yet.
const LAG_MS = 30_000;

function warn(text) {
  const toast = document.querySelector('#toast');
  toast.textContent = text;
  toast.hidden = false;
  setTimeout(() => toast.hidden = true, 5000);
}

/** A like button. It shows what the user wants at once, and sends the outcome of a run of clicks. */
class Like {
  constructor(button, user) {
    this.button = button;
    this.url = `/api/v1/products/${button.dataset.product}/likes/${user}`;
    this.read(button);
    button.addEventListener('click', () => this.toggle());
    addEventListener('pagehide', () => this.send());
  }

  /** Takes the state that the server has rendered. */
  read(rendered) {
    if (this.sending || this.wanted !== this.accepted) return;
    const liked = rendered.getAttribute('aria-pressed') === 'true';
    const recent = JSON.parse(sessionStorage.getItem(this.url));
    this.others = Number(rendered.textContent) - Number(liked);
    this.wanted = this.accepted = recent?.until > Date.now() ? recent.liked : liked;
    this.show();
  }

  show() {
    this.button.setAttribute('aria-pressed', this.wanted);
    this.button.querySelector('span').textContent = Math.max(this.others, 0) + Number(this.wanted);
  }

  toggle() {
    this.wanted = !this.wanted;
    this.show();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), DEBOUNCE_MS);
  }

  remember(liked) {
    sessionStorage.setItem(this.url, JSON.stringify({liked, until: Date.now() + LAG_MS}));
  }

  // One request at a time, so that two cannot overtake each other.
  async send() {
    clearTimeout(this.timer);
    this.timer = null;
    if (this.sending || this.wanted === this.accepted) return;
    const liked = this.wanted;
    this.sending = true;
    this.remember(liked);
    const request = {method: liked ? 'PUT' : 'DELETE', keepalive: true, signal: AbortSignal.timeout(10_000)};
    const saved = await fetch(this.url, request).then(response => response.ok, () => false);
    this.sending = false;
    if (saved) {
      this.accepted = liked;
      if (!this.timer) this.send();
    } else {
      sessionStorage.removeItem(this.url);
      this.wanted = this.accepted;
      this.show();
      warn('Your like was not saved. Please try again.');
    }
  }
}

export function watchLikes(user) {
  return new Map([...document.querySelectorAll('.like')].map(button => [button, new Like(button, user)]));
}
