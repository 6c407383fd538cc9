from smarthome.accounts.sockets import PersonSocket


class RoundtableSocket(PersonSocket):
    pass
