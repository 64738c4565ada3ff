"""Why a file may hold answers, where it does not say so. Such a file is withheld until its instructor decides."""
