-- An id of 1,024 characters can take 4 KB, more than fits an index entry, so a long id is indexed by its digest. The
-- digest is padded past the length of any short id, so the two kinds never meet.
create function id_key(id text) returns text
language sql immutable parallel safe
return case
    when octet_length(id) <= 256 then id
    else lpad(encode(sha256(decode(replace(id, E'\\', E'\\\\'), 'escape')), 'hex'), 257)
end;

-- A low fillfactor leaves room for a row's next version on its own page, so an update touches no index.
create table stock (
    product_id bigint primary key,
    quantity   bigint not null constraint stock_is_never_negative check (quantity >= 0)
) with (fillfactor = 50);

create table orders (
    user_id   bigint not null,
    total     bigint not null,
    paid      bigint not null,
    order_id  text collate "C" not null,
    cart_id   text collate "C" not null,
    status    text not null,
    rejection text,
    lines     bigint[] not null,
    constraint rejected_orders_say_why check ((status = 'REJECTED') = (rejection is not null))
) with (fillfactor = 60);
comment on column orders.paid is 'Payments less refunds';
comment on column orders.lines is 'Product, quantity and unit price of each line in turn';

create unique index one_order_an_id on orders (id_key(order_id));
-- On rejection and not on status, because a change to a column that an index names rewrites every index entry.
create unique index one_live_order_a_cart on orders (user_id, id_key(cart_id)) where rejection is null;

create table voucher (
    amount    bigint not null,
    booked_at timestamptz not null,
    order_id  text collate "C" not null,
    kind      text collate "C" not null,
    reference text collate "C" not null
);

create unique index one_voucher_a_reference on voucher (id_key(reference), kind);

-- The event time is kept apart from deleted_at because timestamptz drops nanoseconds, which would make false ties.
-- The record's place settles a true tie when an earlier record is redriven.
create table product_like (
    user_id          bigint not null,
    product_id       bigint not null,
    event_second     bigint not null,
    record_offset    bigint not null,
    deleted_at       timestamptz,
    event_nano       integer not null,
    record_partition integer not null,
    constraint one_like_a_pair primary key (user_id, product_id)
) with (fillfactor = 90);

create table like_count (
    product_id bigint primary key,
    likes      bigint not null
) with (fillfactor = 50);
