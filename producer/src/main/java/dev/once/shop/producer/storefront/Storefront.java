package dev.once.shop.producer.storefront;

import dev.once.Answers;
import dev.once.Idempotent;
import dev.once.shop.model.OrderLine;
import dev.once.shop.producer.order.Cart;
import dev.once.shop.producer.order.Order;
import dev.once.shop.producer.order.Orders;
import dev.once.shop.producer.order.Transfer;
import dev.once.shop.producer.order.Transfers;
import dev.once.shop.producer.reads.ConsumerReads;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseCookie;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.ModelAndView;

/** The shop's pages. Each form carries a key, and each post ends in a redirect, so a reload repeats only a read. */
@Controller
@ConditionalOnBooleanProperty("shop.storefront")
class Storefront {
    // There is no sign-in, so there is one shopper.
    private static final long SHOPPER = 1;
    private static final String CART_COOKIE = "once-cart";

    private final Orders orders;
    private final Transfers transfers;
    private final ConsumerReads consumer;
    private final Answers answers;

    Storefront(Orders orders, Transfers transfers, ConsumerReads consumer, Answers answers) {
        this.orders = orders;
        this.transfers = transfers;
        this.consumer = consumer;
        this.answers = answers;
    }

    /** Tabs share the cookie's cart until it is ordered. Back names its cart in the URL, and gets that one again. */
    @GetMapping("/")
    ModelAndView shop(
            @RequestParam(required = false) @Nullable UUID cart,
            @CookieValue(name = CART_COOKIE, defaultValue = "") String remembered,
            HttpServletResponse response) {
        String cartId = cart == null ? openCart(remembered, response) : cart.toString();
        Order ordered = orders.ofCart(SHOPPER, cartId).orElse(null);
        return new ModelAndView("shop", "page", ShopPage.of(SHOPPER, cartId, ordered, consumer));
    }

    @GetMapping("/orders/{id}")
    ModelAndView order(@PathVariable String id) {
        return new ModelAndView("order", "page", OrderPage.of(orders.get(id), consumer));
    }

    @Idempotent(keepFor = "30d")
    @PostMapping("/orders")
    ResponseEntity<Void> place(@RequestParam UUID cartId, @RequestParam List<Integer> quantity) {
        boolean complete = quantity.size() == Catalogue.ITEMS.size()
                && quantity.stream().allMatch(each -> each != null && each >= 0);
        List<OrderLine> lines = complete ? Catalogue.lines(quantity) : List.of();
        if (lines.isEmpty()) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "Put something in your cart first.");
        }
        String id = orders.place(new Cart(SHOPPER, cartId.toString(), lines));
        answers.about("order", id);
        return seeOrder(id);
    }

    @Idempotent(keepFor = "30d")
    @PostMapping("/orders/{id}/payments")
    ResponseEntity<Void> pay(@PathVariable String id) {
        Transfer payment = transfers.pay(id, null);
        answers.about("payment", payment.id());
        return seeOrder(id);
    }

    @Idempotent(keepFor = "30d")
    @PostMapping("/orders/{id}/cancel")
    ResponseEntity<Void> cancel(@PathVariable String id) {
        orders.cancel(id);
        answers.about("order", id);
        return seeOrder(id);
    }

    @ExceptionHandler
    ModelAndView refused(ErrorResponseException refusal, HttpServletResponse response) {
        refusal.getHeaders().toSingleValueMap().forEach(response::setHeader);
        String why = Objects.requireNonNullElse(refusal.getBody().getDetail(), "");
        return new ModelAndView("refusal", refusal.getStatusCode()).addObject("why", why);
    }

    private String openCart(String remembered, HttpServletResponse response) {
        if (remembered.matches("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
                && orders.ofCart(SHOPPER, remembered).isEmpty()) {
            return remembered;
        }
        String cartId = UUID.randomUUID().toString();
        ResponseCookie cookie = ResponseCookie.from(CART_COOKIE, cartId)
                .path("/")
                .httpOnly(true)
                .sameSite("Lax")
                .build();
        response.addHeader(HttpHeaders.SET_COOKIE, cookie.toString());
        return cartId;
    }

    private static ResponseEntity<Void> seeOrder(String id) {
        return ResponseEntity.status(HttpStatus.SEE_OTHER)
                .location(URI.create("/orders/" + id))
                .build();
    }
}
