create table point_account (
    user_id bigint not null,
    balance bigint not null,
    constraint point_account_pk primary key (user_id),
    constraint point_account_not_negative check (balance >= 0)
) with (fillfactor = 80);

create table point_history (
    -- Drawn under the account's lock, so it orders one user's entries.
    id         bigint generated always as identity,
    user_id    bigint      not null,
    amount     bigint      not null,
    balance    bigint      not null,
    created_at timestamptz not null default clock_timestamp(),
    kind       text        not null,
    constraint point_history_pk primary key (user_id, id),
    constraint point_history_kind check (kind in ('CHARGE', 'USE', 'GRANT'))
);

-- Unlike a request's key, this never expires: a batch may be run again at any time.
create table point_grant (
    user_id  bigint           not null,
    amount   bigint           not null,
    batch_id text collate "C" not null,
    constraint point_grant_pk primary key (batch_id, user_id)
);

-- What was asked for. Whether there was stock for it is the consumer's to say.
create table placed_order (
    order_id  text collate "C" not null,
    user_id   bigint           not null,
    cart_id   text             not null,
    -- The longest cart id is too long for an index.
    cart_hash bytea            not null,
    lines     jsonb            not null,
    cancelled boolean          not null default false,
    placed_at timestamptz      not null default now(),
    constraint placed_order_pk primary key (order_id),
    constraint placed_order_one_a_cart unique (user_id, cart_hash)
);

-- A payment or a refund. Its order's row is locked before it is written.
create table transfer (
    transfer_id    text collate "C" not null,
    order_id       text collate "C" not null,
    kind           text             not null,
    amount         bigint           not null,
    status         text             not null default 'PENDING',
    gateway_answer text,
    requested_at   timestamptz      not null default clock_timestamp(),
    constraint transfer_pk primary key (order_id, transfer_id),
    constraint transfer_order foreign key (order_id) references placed_order,
    constraint transfer_kind check (kind in ('PAYMENT', 'REFUND')),
    constraint transfer_positive check (amount > 0),
    constraint transfer_status check (status in ('PENDING', 'SUCCEEDED', 'DECLINED'))
);

create unique index transfer_one_payment on transfer (order_id) where kind = 'PAYMENT' and status <> 'DECLINED';
