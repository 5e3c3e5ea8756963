class DeskError(Exception):
    status = 500


class BadRequest(DeskError):
    status = 400


class NotFound(DeskError):
    status = 404
