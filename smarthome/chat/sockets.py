from smarthome.accounts.sockets import PersonSocket


class ChatSocket(PersonSocket):
    pass
