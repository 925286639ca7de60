"""Where the controls are, in pixels. The app is one canvas, so a test can find nothing in it by name.

When a control has moved, read its new place from the screenshot that a failed test leaves.
"""


class Desktop:
    """At 1024 x 640."""

    VIEW = (345, 70, 1024, 590)
    SPECIES, INTERNODE_SLIDER = (175, 13), (222, 167)
    WORK, LAMP = (235, 13), (236, 207)
    # The menu opens leftwards once a recent file makes it wide, and is under its button either way.
    FILE, SAVE_THE_RUN, COPY_A_LINK = (842, 13), (842, 150), (842, 204)
    OPEN, SAVE_THE_SCENE, SECOND_RECENT = (842, 69), (842, 177), (842, 294)
    # In the questions about unsaved changes and about an unfinished form.
    SAVE_THEM, DROP_THE_FORM = (430, 335), (476, 335)
    EXPORT, A_PICTURE, A_TIME_LAPSE, DAILY_FIGURES, AS_OBJ = (893, 13), (900, 42), (900, 96), (900, 150), (900, 204)
    # In the dialogs of a picture and of a time-lapse.
    PICTURE_SMALL, PICTURE_ON_WHITE, PICTURE_SAVE = (375, 305), (360, 358), (379, 386)
    TIME_LAPSE_SAVE = (379, 408)
    A_PHOTOGRAPH, AS_GLB, ANIMATION_SO_FAR, HIGH_DETAIL = (900, 69), (900, 231), (900, 285), (852, 365)
    PHOTOGRAPH_DRAFT, PHOTOGRAPH_ON_WHITE, PHOTOGRAPH_SAVE = (430, 399), (360, 345), (379, 426)
    # The view below its sky and above its bars, and the first of a leaf's curves under Inspect.
    GROUND, CURVES = (345, 130, 1024, 530), (0, 460, 330, 590)
    STUDY, CARBON_DIOXIDE, RUN_THE_STUDY = (487, 13), (60, 170), (56, 179)
    SAVE_THE_STUDY, SECOND_RESULT = (56, 217), (160, 565)
    FIT, ADD_A_SETTING, FIRST_FOUND, RUNS_FOR_THE_SEARCH = (168, 44), (200, 89), (50, 116), (153, 188)
    RUN_THE_FIT, SAVE_THE_FIT, OPEN_THE_FITTED_RUN = (46, 215), (56, 253), (80, 429)
    NEXT_CROP, ADD_THE_CROP = (180, 234), (32, 73)
    # In the dialog of a measured plant: each a box and its choice.
    AS_AN_APPLE, IN_MILLIMETRES, START_FROM_IT = ((582, 199), (552, 228)), ((582, 284), (552, 394)), (395, 473)


class Phone:
    """At 390 x 844."""

    VIEW = (0, 45, 390, 370)
    MENU, SCENE, SPECIES = (30, 785), (176, 785), (240, 785)
    # Under Menu.
    PLOTS, OPEN, SAVE_THE_RUN, COPY_A_LINK = (250, 450), (140, 565), (230, 605), (180, 646)
    # Under Scene, under Species, and beneath a model.
    DENSITY, INTERNODE_SLIDER, FRONT_VIEW = (300, 682), (272, 605), (30, 445)
    # What a keyboard leaves.
    HEIGHT_WHILE_TYPING = 400


class TurnedPhone:
    """At 844 x 390."""

    VIEW = (0, 90, 844, 340)
    HIDE_THE_PLOTS = (402, 63)
