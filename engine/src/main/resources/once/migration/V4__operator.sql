-- The first line of the error, with each word that holds a digit masked, so that like failures fall together.
alter table once.parked_event add column cause text generated always as (
    regexp_replace(split_part(left(error, 200), E'\n', 1) collate "C", '[A-Za-z_-]*[0-9][0-9A-Za-z_-]*', '#', 'g')) stored;

-- Long work that an operator asked for. Any instance of the service may run it.
create table once.job (
    -- Chosen by the client, so that a request that is sent twice starts one job.
    id           text constraint job_pk primary key,
    service      text not null,
    action       text not null,
    consumer     text,
    -- As a URL's query.
    filter       text not null,
    command      text not null,
    actor        text not null,
    status       text not null default 'queued' constraint job_status check
        (status in ('queued', 'running', 'done', 'failed', 'cancelled')),
    cancelling   boolean not null default false,
    -- Rises each time that an instance takes the job. Only the holder of the latest may write to the row.
    attempts     integer not null default 0,
    lease_until  timestamptz not null default '-infinity',
    done         bigint not null default 0,
    total        bigint not null default 0,
    -- JSON.
    outcome      text,
    error        text,
    created_at   timestamptz not null default now(),
    finished_at  timestamptz
);

create index job_by_time on once.job (service, created_at);
create index job_open on once.job (service, created_at) where finished_at is null;
create unique index job_one_rebuild on once.job (consumer) where action = 'rebuild' and finished_at is null;

-- One row for each action of an operator, committed before the action begins.
create table once.audit (
    id      bigint generated always as identity constraint audit_pk primary key,
    at      timestamptz not null default now(),
    service text not null,
    actor   text not null,
    address text not null,
    action  text not null,
    command text not null,
    job     text,
    result  text
);

create index audit_by_job on once.audit (job) where job is not null;

-- What each consumer did in each minute of the last day, over all instances. An idle minute has no row.
create table once.activity (
    consumer  text not null,
    minute    timestamptz not null,
    applied   bigint not null,
    duplicate bigint not null,
    ignored   bigint not null,
    parked    bigint not null,
    -- The highest that was seen.
    lag       bigint not null,
    constraint activity_pk primary key (consumer, minute)
) with (fillfactor = 50);
