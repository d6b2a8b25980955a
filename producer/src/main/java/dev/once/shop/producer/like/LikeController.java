package dev.once.shop.producer.like;

import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeRemoved;
import dev.once.shop.producer.ShopEvents;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** A like states what should be, and toggles nothing. Sending it again is harmless, so it needs no key. */
@RestController
@RequestMapping("/api/v1/products/{productId}/likes/{userId}")
@ResponseStatus(HttpStatus.ACCEPTED)
@Transactional
class LikeController {
    private final ShopEvents events;

    record Like(long productId, boolean liked) {}

    LikeController(ShopEvents events) {
        this.events = events;
    }

    @PutMapping
    Like like(@PathVariable long productId, @PathVariable long userId) {
        events.publish(new LikeAdded(userId, productId));
        return new Like(productId, true);
    }

    @DeleteMapping
    Like unlike(@PathVariable long productId, @PathVariable long userId) {
        events.publish(new LikeRemoved(userId, productId));
        return new Like(productId, false);
    }
}
