-- What the peers and the one-event handlers need beside the shop's tables.
set search_path = public;

create table processed_event (
    consumer     text not null,
    event_id     text not null,
    processed_at timestamptz not null default now(),
    primary key (consumer, event_id)
);

create schema eventuate;
create table eventuate.received_messages (
    consumer_id   varchar(1000),
    message_id    varchar(1000),
    creation_time bigint,
    published     smallint default 0,
    primary key (consumer_id, message_id)
);

create table visit (user_id bigint not null, product_id bigint not null);

create table tally (id bigint primary key, visits bigint not null) with (fillfactor = 50);
