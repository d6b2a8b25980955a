// The browser's defences spare the server needless requests. The keys and the cart's id are what keep it right.
import {watchLikes} from './likes.js';

const won = amount => '₩' + amount.toLocaleString('en-US');

async function fetchPage() {
  const response = await fetch(location.href, {cache: 'no-store'});
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), 'text/html');
}

// One submission a page. The flag catches what a disabled button does not, such as Enter in a field.
let submitting = false;

addEventListener('submit', event => {
  if (submitting) return event.preventDefault();
  submitting = true;
  const button = event.target.querySelector('[data-pending]');
  button.dataset.label = button.textContent;
  button.textContent = button.dataset.pending;
  button.disabled = true;
  // So that Back returns to this cart, and not to a new one that looks the same.
  if (event.target.id === 'cart') history.replaceState(null, '', `/?cart=${event.target.cartId.value}`);
});

function unlock() {
  submitting = false;
  for (const button of document.querySelectorAll('[data-label]')) {
    button.textContent = button.dataset.label;
    button.disabled = false;
  }
}

// The user may have stopped the request. Sending it again is safe, since its key is the same.
window.navigation?.addEventListener('navigateerror', unlock);

function showCart(cart) {
  let total = 0;
  const lines = [...cart.querySelectorAll('article')].flatMap(card => {
    const quantity = card.querySelector('input').valueAsNumber;
    if (!(quantity > 0)) return [];
    const amount = quantity * Number(card.dataset.price);
    total += amount;
    const line = document.createElement('li');
    for (const text of [`${quantity} × ${card.querySelector('h2').textContent}`, won(amount)]) {
      line.appendChild(document.createElement('span')).textContent = text;
    }
    return [line];
  });
  cart.querySelector('#lines').replaceChildren(...lines);
  cart.querySelector('#total').value = won(total);
  cart.querySelector('.primary').disabled = submitting || total === 0;
}

function watchCart(cart) {
  const changed = () => {
    // Other quantities are another request, which needs a key of its own.
    cart.idempotencyKey.value = crypto.getRandomValues(new Uint32Array(4)).join('-');
    showCart(cart);
  };
  cart.addEventListener('input', changed);
  cart.addEventListener('click', ({target}) => {
    if (!target.dataset.step) return;
    target.parentElement.querySelector('input').stepUp(Number(target.dataset.step));
    changed();
  });
  showCart(cart);
}

let nextLook;

async function refreshOrder() {
  const fresh = await fetchPage().then(page => page.querySelector('#order'), () => null);
  const shown = document.querySelector('#order');
  if (fresh && fresh.dataset.stage !== shown.dataset.stage) shown.replaceWith(fresh);
  watchOrder();
}

function watchOrder() {
  clearTimeout(nextLook);
  if (document.querySelector('#order').dataset.waiting === 'true') nextLook = setTimeout(refreshOrder, 500);
}

async function refreshShop() {
  const page = await fetchPage().catch(() => null);
  for (const fresh of page?.querySelectorAll('article') ?? []) {
    const card = document.getElementById(fresh.id);
    likes.get(card.querySelector('.like')).read(fresh.querySelector('.like'));
    card.querySelector('.stock').replaceWith(fresh.querySelector('.stock'));
  }
}

const cart = document.querySelector('#cart');
const order = document.querySelector('#order');
const likes = cart && watchLikes(document.querySelector('#shop').dataset.user);
if (cart) watchCart(cart);
if (order) watchOrder();

// Back and Forward show a stored page, whose button may be locked and whose figures are old.
addEventListener('pageshow', event => {
  unlock();
  if (cart) showCart(cart);
  if (event.persisted || performance.getEntriesByType('navigation')[0]?.type === 'back_forward') {
    if (cart) refreshShop();
    if (order) refreshOrder();
  }
});
