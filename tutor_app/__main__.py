from tutor_app.cli import main

main()
