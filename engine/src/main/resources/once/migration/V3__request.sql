-- One row for each answered HTTP request, inserted in the transaction of the request's own writes.
create table once.idempotency_key (
    -- A digest of caller, method, path and key.
    id               uuid             not null,
    created_at       timestamptz      not null,
    expired_at       timestamptz      not null,
    keep_for         interval         not null,
    request_hash     uuid             not null,
    response_code    integer          not null,
    idempotency_key  text collate "C" not null,
    caller           text             not null,
    method           text             not null,
    path             text             not null,
    status           text             not null,
    resource_type    text,
    resource_id      text,
    -- "Name: value", one a line.
    response_headers text             not null,
    -- The body is in one of these two: as text if it is UTF-8, and otherwise as bytes.
    response_body    text,
    response_bytes   bytea,
    -- The outbox messages that the request sent. Their own rows may be gone sooner.
    message_ids      uuid[],
    -- The key comes first, so that this one index also serves a search by key alone.
    constraint idempotency_key_pk primary key (idempotency_key, id),
    constraint idempotency_key_status check (status in ('PROCESSING', 'SUCCEEDED', 'FAILED'))
);

create index idempotency_key_expiry on once.idempotency_key (expired_at) where status <> 'PROCESSING';

create index idempotency_key_awaited on once.idempotency_key (resource_type, resource_id) where status = 'PROCESSING';

create index idempotency_key_messages on once.idempotency_key using gin (message_ids) where message_ids is not null;
