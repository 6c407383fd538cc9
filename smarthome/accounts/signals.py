from django.dispatch import Signal

person_removed = Signal()  # person; sent in the removing transaction, before the row goes
