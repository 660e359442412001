"""What patient.py imports."""


def in_danger(view):
    return 3 * view.life <= view.character.start_life
