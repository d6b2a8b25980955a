create type once.delivery_status as enum (
    'pending',   -- the relay has not come to it yet
    'held',      -- behind an earlier message of its key
    'ready',     -- its turn has come
    'sending',
    'retrying',  -- until status_at
    'failed',
    'unknown',   -- the receiver may have taken it, and does not deduplicate
    'delivered',
    'discarded'
);

create table once.outbox (
    -- Drawn just before commit, while the transaction holds all its locks. A cache would break the order.
    position     bigint generated always as identity (cache 1),
    created_at   timestamptz not null,
    -- A message of an event starts with the bits of that event's ledger key, so the primary key finds it by either.
    id           uuid not null,
    key_hash     bigint,
    status       once.delivery_status not null,
    attempts     integer not null default 0,
    destination  text collate "C" not null,
    source       text not null,
    type         text not null,
    key          bytea,
    data         text not null,
    event        uuid,
    trace_parent text,
    trace_state  text,
    status_at    timestamptz,
    reply_status integer,
    reply_body   text,
    error        text,
    constraint outbox_pkey primary key (id)
) with (
    -- A queue's dead rows have no relation to its size.
    autovacuum_vacuum_scale_factor = 0.01,
    autovacuum_vacuum_threshold = 20000,
    -- Giving pages back takes a lock that would stall every writer.
    vacuum_truncate = false
);

-- A new message enters only the primary key and this index.
create index outbox_pending on once.outbox (destination, position) where status = 'pending';

create index outbox_by_key on once.outbox (key_hash, destination, position)
    where status in ('held', 'ready', 'sending', 'retrying', 'failed', 'unknown') and key_hash is not null;

create index outbox_by_status on once.outbox (destination, status, status_at, position) where status_at is not null;

-- Whoever changes the status of a destination's messages locks its row here first.
create table once.destination (
    name          text collate "C" not null,
    relay         uuid,
    lease_until   timestamptz not null default '-infinity',
    -- Only ever grows, so a relay that finds it lower than it left it knows that the database was restored.
    round         bigint not null default 0,
    paused_at     timestamptz,
    paused_reason text,
    -- Why nothing gets through at present, such as a refused connection.
    trouble       text,
    constraint destination_pkey primary key (name)
) with (fillfactor = 10);
