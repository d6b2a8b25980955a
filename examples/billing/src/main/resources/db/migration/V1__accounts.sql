create table account (
    id      bigint primary key,
    due     bigint not null,
    version bigint not null default 0
);

create table usage (
    account_id bigint primary key,
    units      bigint not null
);
