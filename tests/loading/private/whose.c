const char *whose(void)
{
    return WHOSE;
}

int whose_is_linked(void)
{
    return 1;
}
